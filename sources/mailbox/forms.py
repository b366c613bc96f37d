import re
from typing import Any

from django import forms

from sources.mailbox.connection import encrypted, is_local
from sources.models import Mailbox, MailFolder


class MailboxForm(forms.ModelForm):  # type: ignore[type-arg]
    port = forms.IntegerField(min_value=1, max_value=65535, initial=993)
    password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}, render_value=True),
    )

    class Meta:
        model = Mailbox
        fields = ("host", "port", "security", "username")

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("security") == Mailbox.Security.NONE and not is_local(data.get("host", "")):
            self.add_error(
                "security", "Without encryption, the password would travel in the clear."
            )
        if data.get("password"):
            self.instance.secret = encrypted(data["password"])
        elif not self.instance.secret or self.has_changed():
            # The stored one must never be sent to another server than it was entered for.
            self.add_error("password", "Enter the password.")
        return data


class MailFolderForm(forms.ModelForm):  # type: ignore[type-arg]
    senders = forms.CharField(
        label="Only from", required=False, widget=forms.TextInput({"placeholder": "Anyone"})
    )

    class Meta:
        model = MailFolder
        fields = ("name", "area", "senders", "since")
        labels = {"since": "Start date"}  # noqa: RUF012
        widgets = {  # noqa: RUF012
            "name": forms.TextInput({"list": "folders", "placeholder": "Such as INBOX"}),
            "since": forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        }

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.initial["senders"] = ", ".join(self.instance.senders)

    def clean_senders(self) -> list[str]:
        entries = [
            s.lstrip("*@") for s in re.findall(r"[^\s,;]+", self.cleaned_data["senders"].lower())
        ]
        for entry in entries:
            if not re.fullmatch(r"([^@<>]+@)?[\w-]+(\.[\w-]+)+", entry):
                raise forms.ValidationError(f"“{entry}” is neither an address nor a domain.")
        return entries

    def save(self, commit: bool = True) -> Any:
        # Start over, so that wider settings also bring in the older mail that they now allow.
        self.instance.last_uid, self.instance.skipped, self.instance.batch = 0, [], None
        return super().save(commit)


MailFolders = forms.inlineformset_factory(
    Mailbox, MailFolder, MailFolderForm, extra=1, min_num=1, validate_min=True
)
