from django.urls import path

from mcp_tools import views
from mcp_tools.http import McpView

urlpatterns = [
    path("connect/", views.connect, name="connect"),
    path("connect/<uuid:token_id>/revoke/", views.revoke, name="token_revoke"),
    path("api/mcp", McpView.as_view(), name="mcp"),
    path("api/mcp/", McpView.as_view()),
]
