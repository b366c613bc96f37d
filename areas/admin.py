from typing import Any

import oauth2_provider.admin  # noqa: F401
from django.contrib import admin
from django.contrib.auth.admin import UserAdmin
from django.contrib.auth.models import Group
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, Grant, IDToken, RefreshToken

from areas.forms import AccountAddForm, AccountChangeForm, AccountPasswordForm
from areas.models import Area, Attempt, Config, Membership, Section, Shape, Token, User
from brain.submissions.models import Submission, UnsavedForm

admin.site.site_header = admin.site.site_title = "Second brain admin"
admin.site.unregister(Group)  # access comes from memberships
# Consent is managed through our own tokens.
admin.site.unregister([Application, AccessToken, Grant, IDToken, RefreshToken])


class OwnersOnly(admin.ModelAdmin):  # type: ignore[type-arg]
    """The admin shows every area, so Django's per-model permissions do not open it."""

    def has_module_permission(self, request: HttpRequest) -> bool:
        return bool(getattr(request.user, "is_superuser", False))

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self.has_module_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_module_permission(request)


class ReadOnly(OwnersOnly):
    """For rows that only a service may write."""

    area_path = ""  # from a row to its area, if that can be someone's tray

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        """Nobody's unfiled sources show here, not even to an owner."""
        rows: QuerySet[Any] = super().get_queryset(request)
        return rows.filter(**{f"{self.area_path}__holder": None}) if self.area_path else rows

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


@admin.register(User)
class BrainUserAdmin(OwnersOnly, UserAdmin):  # type: ignore[type-arg]
    form = AccountChangeForm
    add_form = AccountAddForm
    change_password_form = AccountPasswordForm
    list_display = ("username", "is_superuser", "is_active", "last_login")
    list_filter = ("is_superuser", "is_active")
    fieldsets = (
        (None, {"fields": ("username", "password", "first_name", "last_name", "email")}),
        ("Access", {"fields": ("is_active", "is_superuser")}),
    )

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """An owner steps down first, so that no selection of accounts can hold them all."""
        return super().has_delete_permission(request) and not (obj and obj.is_superuser)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        obj.is_staff = obj.is_superuser  # Admin is for owners, and for all of them
        super().save_model(request, obj, form, change)


@admin.register(Membership)
class MembershipAdmin(OwnersOnly):
    def get_field_queryset(self, db: Any, db_field: Any, request: HttpRequest) -> Any:
        if db_field.name == "area":
            return Area.objects.filter(holder=None)
        return super().get_field_queryset(db, db_field, request)

    list_display = ("user", "area", "level")
    list_filter = ("area", "level")
    search_fields = ("user__username",)


@admin.register(Token)
class TokenAdmin(ReadOnly):
    list_display = ("name", "user", "scope", "all_areas", "last_used_at", "revoked_at")
    list_filter = ("scope", "areas")
    search_fields = ("name", "user__username")
    actions = ("revoke",)

    @admin.action(description="Revoke the selected tokens", permissions=["view"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        tokens.filter(revoked_at=None).update(revoked_at=timezone.now())


@admin.register(Area)
class AreaAdmin(ReadOnly):
    list_display = ("name", "title", "language")
    list_filter = ("language",)
    search_fields = ("name", "title", "description")


@admin.register(Shape)
class ShapeAdmin(ReadOnly):
    list_display = ("name", "area", "role", "retired")
    list_filter = ("area", "role", "retired")
    search_fields = ("name", "description")


@admin.register(Section)
class SectionAdmin(ReadOnly):
    list_display = ("heading", "key", "shape", "budget", "retired")
    list_filter = ("shape__area", "retired")
    search_fields = ("heading", "key", "description")


@admin.register(Config)
class ConfigAdmin(ReadOnly):
    list_filter = ("loaded_at",)
    search_fields = ("text",)


@admin.register(Attempt)
class AttemptAdmin(ReadOnly):
    list_filter = ("at",)
    search_fields = ("key",)


@admin.register(Submission)
class SubmissionAdmin(ReadOnly):
    list_display = ("digest", "created_at", "answered_at")
    list_filter = ("created_at",)
    search_fields = ("digest",)
    exclude = ("reply",)


@admin.register(UnsavedForm)
class UnsavedFormAdmin(ReadOnly):
    list_display = ("address", "created_at")
    list_filter = ("created_at",)
    search_fields = ("address",)
    exclude = ("body",)  # what someone typed and has not saved is theirs alone
