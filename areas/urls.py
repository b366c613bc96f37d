from django.contrib.auth import views
from django.urls import path, reverse_lazy

from areas.views import SignIn, people_page

set_password = views.PasswordResetConfirmView.as_view(
    template_name="areas/set_password.html", post_reset_login=True, success_url=reverse_lazy("home")
)

urlpatterns = [
    path("login/", SignIn.as_view(), name="login"),
    path("logout/", views.LogoutView.as_view(), name="logout"),
    path("welcome/<uidb64>/<token>/", set_password, name="set_password"),
    path("people/", people_page, name="people"),
]
