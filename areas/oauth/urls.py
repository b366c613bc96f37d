"""Of the toolkit's routes, only those that the code flow needs."""

from django.urls import path
from oauth2_provider import urls, views

from areas.oauth.views import Consent, Registration

app_name = "oauth2_provider"
urlpatterns = [
    *urls.metadata_urlpatterns,
    path("oauth/authorize", Consent.as_view(), name="authorize"),
    path("oauth/token", views.TokenView.as_view(), name="token"),
    path("oauth/revoke", views.RevokeTokenView.as_view(), name="revoke-token"),
    path("oauth/register", Registration.as_view(), name="dcr-register"),
    path(
        "oauth/register/<str:client_id>",
        # A change would get past the checks at registration.
        views.DynamicClientRegistrationManagementView.as_view(http_method_names=["get", "delete"]),
        name="dcr-register-management",
    ),
]
