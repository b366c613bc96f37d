"""What every REST route shares: authentication, input, errors and the form of a list."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.utils import extend_schema_serializer
from rest_framework import authentication, exceptions, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from areas.access import Caller, caller_for_user
from areas.errors import BrainError
from areas.models import User
from areas.tokens import token_authenticate


class BearerAuthentication(authentication.BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Caller] | None:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        if caller := token_authenticate(secret.strip()):
            return caller.user, caller
        raise exceptions.AuthenticationFailed("This token is unknown or was revoked.")

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BrowserAuthentication(authentication.SessionAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Caller] | None:
        found = super().authenticate(request)
        return (found[0], caller_for_user(found[0], "browser")) if found else None


class BearerScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BearerAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class BrowserScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = BrowserAuthentication
    name = "session"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "apiKey", "in": "cookie", "name": "brain_session"}


def caller_of(request: Request) -> Caller:
    return cast(Caller, request.auth)


def exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, BrainError):
        return Response({"detail": str(error), **error.details}, status=error.status)
    return views.exception_handler(error, context)


class Schema(serializers.Serializer[Any]):
    @classmethod
    def parse(cls, data: Any) -> dict[str, Any]:
        serializer = cls(data=data)
        serializer.is_valid(raise_exception=True)
        return dict(serializer.validated_data)


class Body(Schema):
    """Refuses unknown fields: a misspelt edit must not be accepted as no edit."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := set(data) - set(self.fields)):
            message = f"Not a known field. The fields are: {', '.join(self.fields) or 'none'}."
            raise serializers.ValidationError({name: [message] for name in sorted(unknown)})
        return super().to_internal_value(data)


class PageQuery(Schema):
    limit = serializers.IntegerField(min_value=1, max_value=500, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


def list_schema(item: type[Schema]) -> type[Schema]:
    fields = {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    schema = type(f"{item.__name__}List", (Schema,), fields)
    return extend_schema_serializer(many=False)(schema)


def list_response(
    request: Request,
    rows: QuerySet[Any] | Sequence[Any],
    query: Mapping[str, Any],
    serialize: Callable[[list[Any]], Any],
) -> Response:
    end = query["offset"] + query["limit"]
    page = list(rows[query["offset"] : end + 1])
    more = len(page) > query["limit"]
    following = replace_query_param(request.build_absolute_uri(), "offset", end) if more else None
    return Response({"results": serialize(page[: query["limit"]]), "next": following})
