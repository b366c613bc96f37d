from django.contrib import admin

from areas.admin import ReadOnly
from proposals.models import (
    Claim,
    Decision,
    Guidance,
    Operation,
    Opinion,
    Policy,
    Proposal,
    Redo,
    Run,
    Turn,
)


@admin.register(Proposal)
class ProposalAdmin(ReadOnly):
    list_display = ("source", "extractor", "proposed_by", "created_at")
    list_filter = ("source__area", "extractor")
    search_fields = ("source__title", "proposed_by", "summary")


@admin.register(Operation)
class OperationAdmin(ReadOnly):
    list_display = ("kind", "note", "section", "source", "status")
    list_filter = ("area", "status", "kind", "proposal__extractor")
    search_fields = ("note", "rationale", "source__title")


@admin.register(Decision)
class DecisionAdmin(ReadOnly):
    list_display = ("operation", "verdict", "user", "via", "created_at")
    list_filter = ("operation__area", "verdict", "user")
    search_fields = ("operation__note", "reason")


@admin.register(Run)
class RunAdmin(ReadOnly):
    list_display = ("source", "model", "tokens", "cost", "created_at")
    list_filter = ("source__area", "model")
    search_fields = ("source__title", "messages")


@admin.register(Turn)
class TurnAdmin(ReadOnly):
    list_display = ("run", "stop_reason", "input_tokens", "output_tokens", "cost", "created_at")
    list_filter = ("stop_reason", "run__model")
    search_fields = ("run__source__title",)


@admin.register(Claim)
class ClaimAdmin(ReadOnly):
    list_display = ("source", "holder", "expires_at")
    list_filter = ("source__area",)
    search_fields = ("source__title", "holder")


@admin.register(Redo)
class RedoAdmin(ReadOnly):
    list_display = ("source", "instruction")
    list_filter = ("source__area",)
    search_fields = ("source__title", "instruction")


@admin.register(Guidance)
class GuidanceAdmin(ReadOnly):
    list_display = ("area", "text", "created_at")
    list_filter = ("area",)
    search_fields = ("text",)


@admin.register(Opinion)
class OpinionAdmin(ReadOnly):
    list_display = ("operation", "agrees", "given_by", "created_at")
    list_filter = ("operation__area", "agrees")
    search_fields = ("reason", "given_by")


@admin.register(Policy)
class PolicyAdmin(ReadOnly):
    list_display = ("area", "kinds", "needs_opinion", "user", "changed_at")
    list_filter = ("area",)
    search_fields = ("area__name",)
