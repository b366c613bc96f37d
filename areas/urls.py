from django.contrib.auth import views
from django.urls import path, reverse_lazy

set_password = views.PasswordResetConfirmView.as_view(
    template_name="areas/set_password.html", post_reset_login=True, success_url=reverse_lazy("home")
)

urlpatterns = [
    path("login/", views.LoginView.as_view(template_name="areas/login.html"), name="login"),
    path("logout/", views.LogoutView.as_view(), name="logout"),
    path("welcome/<uidb64>/<token>/", set_password, name="set_password"),
]
