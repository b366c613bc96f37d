from django.urls import path

from mcp_tools import views

urlpatterns = [
    path("connect/", views.connect, name="connect"),
    path("connect/<uuid:token_id>/revoke/", views.revoke, name="token_revoke"),
    path("api/mcp", views.mcp, name="mcp"),
    path("api/mcp/", views.mcp),
    path("api/mcp/<slug:toolset>", views.mcp),
    path("api/mcp/<slug:toolset>/", views.mcp),
]
