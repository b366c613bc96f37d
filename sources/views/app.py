"""What makes the site an app on a phone, and a button in a browser's bookmarks."""

import json
from pathlib import Path
from urllib.parse import quote

from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles import finders
from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse


@login_not_required
def manifest(request: HttpRequest) -> JsonResponse:
    icons = []
    for side in (192, 512):
        icon = {"src": static(f"brain/icon-{side}.png"), "sizes": f"{side}x{side}"}
        icons.append(icon | {"type": "image/png", "purpose": "any maskable"})
    shared = {"title": "title", "text": "text", "url": "url"}
    content = {
        "id": "/",
        "name": "Second brain",
        "short_name": "Brain",
        "start_url": reverse("home"),
        "scope": "/",
        "display": "standalone",
        "background_color": "#f7f6f2",
        "theme_color": "#25634f",
        "icons": icons,
        "shortcuts": [{"name": "Add", "url": reverse("source_new")}],
        "share_target": {
            "action": reverse("source_shared"),
            "method": "POST",
            "enctype": "multipart/form-data",
            "params": shared | {"files": [{"name": "files", "accept": ["*/*"]}]},
        },
    }
    return JsonResponse(content, content_type="application/manifest+json")


def bookmarklet(site: str) -> str:
    """Its address. A bookmark holds the script itself, as most pages may not load one of ours."""
    script = Path(str(finders.find("brain/bookmarklet.js"))).read_text(encoding="utf-8")
    lines = [line.strip() for line in script.splitlines() if not line.strip().startswith("//")]
    call = f"void ({' '.join(lines)})({json.dumps(site + reverse('source_new'))})"
    return "javascript:" + quote(call)
