"""Taking keys and passwords out of text before it is stored.

It goes by the shapes of well-known keys and by the words before a value. A secret that has
neither stays.
"""

import re
from typing import Any

MASK = "[masked]"
_NAME = (
    r"(?:pass(?:word|wd|phrase|wort)|wachtwoord|(?<![a-z])(?:pass|pwd)|secret|token|credentials?"
    r"|(?:api|access|secret|private|account|encryption|signing|license|master|app)[ _-]?key"
    r"(?:[_-]?base)?|(?-i:_KEY)|_auth)"
)
# A repeated group is made atomic, and never possessive: Python before 3.11.5, which Debian 12
# ships, matches the possessive form wrongly.
_VALUE = (
    r"""(?:"(?P<a>(?>(?:[^"\\\n]|\\(?!"[,}\]]).){1,500}))\\?"|"""
    r"""'(?P<b>[^'\n]{1,500}+)'|(?P<c>[^\s"'`]++))"""
)
_LINE = r"[^\n|;&]{0,200}?"  # of the same command

# Whatever stands in these places is a secret.
_CERTAIN = [
    re.compile(pattern)
    for pattern in (
        r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?>(?:\s|\\n)*)"
        r"(?P<a>(?>(?:(?!-----)[\w\s+/=:,.\\-])+)(?=-----END)"
        r"|(?>(?:[A-Za-z0-9+/=]{16,}+(?>(?:\s|\\n)*))+))",
        r"(?<![\w-])(?P<a>(?:A[KS]IA[A-Z0-9]{16}\b|AIza[\w-]{35}|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+"
        r"|(?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|pypi-"
        r"|dop_v1_|shpat_|GOCSPX-|ya29\.)[\w-]{16,}+|SG\.[\w-]{16,}+\.[\w-]{16,}+"
        r"|(?:hf|npm|gsk)_[A-Za-z0-9]{30,}+|sk-(?=[\w-]{0,60}[A-Z0-9])[\w-]{20,}+"
        r"|brain_(?=[\w-]{0,42}[A-Z])[\w-]{43}(?![\w-])))",
        r"hooks\.slack\.com/services/(?P<a>[\w/]{20,}+)",
        r"://[^\s:/@]{0,200}+:(?!\d+[/\"'?])(?P<a>[^\s\"',]{1,200})@(?=[\w\[])",
        r"(?i)\bauthorization[\"']?\s?[:=]\s?[\"']?(?:bearer|basic|token) (?P<a>[^\s\"'`]++)",
        r"(?i)\bbearer (?P<a>(?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{16,}+)",
        r"(?i)\b(?:set-)?cookie: [\w.-]{1,60}=(?P<a>[^\n\"']{8,}+)",
        rf"\b(?:mysql\w{{0,8}}|mariadb)\b{_LINE} -p{_VALUE}",
        rf"\b(?:sshpass|(?:docker|podman|az) login|mongosh?)\b{_LINE} -p ?{_VALUE}",
        rf"\bredis-cli\b{_LINE} -a {_VALUE}",
        rf"\bcurl\b{_LINE} (?:-u ?|--user[ =])[\"']?[^\s:]{{0,100}}:(?P<a>[^\s\"']++)",
        rf"(?i)(?<!\S)--[\w-]{{0,30}}?{_NAME}(?<!no-password)[ =](?!-){_VALUE}",
        r"(?i)\b(?:password|identified by) '(?P<a>[^'\n]{1,200})'",
        rf"(?i)<\w{{0,30}}?{_NAME}>(?P<a>[^<\n]{{1,500}})</",
        rf"(?i)\b(?:env|setenv|configure set|config set) [\w.:-]{{0,60}}?{_NAME} {_VALUE}",
        rf"\bname: [\"']?\w{{0,60}}?(?i:{_NAME})[\"']?\s+value: {_VALUE}",
        rf"\bdefine\(\s?[\"']\w{{0,60}}?(?i:{_NAME})[\"'],\s?{_VALUE}",
        rf"\blogin \S+\s+password {_VALUE}",
        rf"\b(?:auth=|BasicAuth)\([^\n,]{{1,100}},\s?(?=[\"']){_VALUE}",
    )
]
_ASSIGNED = re.compile(
    rf"(?i)(?P<name>{_NAME})(?:\\?[\"']|\*\*|`)?\]?"
    rf"(?P<how>: [|>]-?\n +|[ \t]{{0,20}}(?:=>|:=|=(?!=)|:)(?:\*\*)?[ \t]{{0,20}}"
    rf"|(?: (?:for|of|to)(?: \S{{1,40}}){{1,4}}?)? (?:is|was|ist|to)(?: now)?:? )[`\\]?{_VALUE}"
)
_STANDS_FOR_ONE = re.compile(
    r"(?i)\$\{?[a-z_]\w*\}?|\$[({].*|\{.*\}|<.*>|%\(?\w*\)?s?%?|[*x.•…]+|\[masked\].*"
    r"|true|false|none|null|nil|undefined"
)
_CODE = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[a-z_][A-Za-z_]*(?:\.[A-Za-z_]\w*)+|[(\[{~/].*|\./.*")
_SETTING = re.compile(r".* .*|[~^<>=]*\d+\.[\dx.]+|include|same-origin")


class Masker:
    """Counts what it has masked."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, value: Any) -> Any:
        """A text, or the texts in lists and dictionaries."""
        if isinstance(value, dict):
            return {key: self(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self(item) for item in value]
        if isinstance(value, str):
            for pattern in (*_CERTAIN, _ASSIGNED):
                value = pattern.sub(self._masked, value)
        return value

    @property
    def notice(self) -> str:
        what = (
            "1 key or password was" if self.count == 1 else f"{self.count} keys or passwords were"
        )
        return f"{what} masked before storage." if self.count else ""

    def _masked(self, match: re.Match[str]) -> str:
        group = next(name for name in "abc" if match.groupdict().get(name))
        value = match[group].rstrip()
        if group == "c":
            ahead = match.string[match.start(group) : match.end(group) + 20]
            following = re.search(r"[&;]\w+(?: \w+)?=", ahead)
            value = value[: following.start() if following else None].rstrip(",;.)}\\")
        start = match.start(group) - match.start()
        rest = match[0][start + len(value) :]
        # In an address or a connection string, more settings may follow.
        rest = self(rest) if "=" in rest and len(rest) < 2000 else rest
        secret = value and not _STANDS_FOR_ONE.fullmatch(match[group].strip().rstrip(",;"))
        if secret and match.re is _ASSIGNED:
            secret = _is_secret(value, match, quoted=group != "c")
        self.count += bool(secret)
        return match[0][:start] + (MASK if secret else value) + rest


def _is_secret(value: str, match: re.Match[str], *, quoted: bool) -> bool:
    """Code and prose say "password" and "token" far more often than they give one."""
    name, how = match["name"].lower(), match["how"]
    password = name.startswith(("passw", "passp", "wacht"))
    wordlike = bool(re.fullmatch(r"[^\W\d]+(?:-[^\W\d]+)*[!?:]?", value))
    if name in value.lower() and re.fullmatch(r"[A-Za-z_ ]+(?:_v\d)?", value):
        return False  # a variable, or a label
    if quoted:
        return password or (len(value) > 5 and not _SETTING.fullmatch(value))
    if how == "=" and match["name"].isupper() and not value.endswith(("(", "[")):
        return not value.startswith(("/", "~", "./"))  # a variable in a shell or an .env file
    if _CODE.fullmatch(value) or (value.isdecimal() and not password and len(value) < 12):
        return False
    if not wordlike:
        return len(value) > (3 if password else 5)
    if how.strip() not in ("=", ":"):
        return False
    ends_line = match.string[match.end() : match.end() + 1] in ("", "\n")
    named = value.lower() in ("str", "string", "bytes", "required", "optional", "text", "secretstr")
    return len(value) >= 24 or (password and not named and (how == "=" or ends_line))
