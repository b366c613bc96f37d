"""Schemathesis, on the OpenAPI description. FUZZ_EXAMPLES is for a longer run by hand."""

import os

import pytest
import schemathesis
from django.core import signals
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections, transaction
from hypothesis import Phase, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from areas.tokens import token_create
from tests.support.furnished import furnish

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))


@pytest.mark.slow
def test_no_request_gets_a_500(owner, settings, api, request):
    settings.EMBEDDING_MODEL = "none"
    schema = schemathesis.openapi.from_dict(api.get("/api/schema/?format=json").json())
    for signal in (signals.request_started, signals.request_finished):  # as Django's client does
        signal.disconnect(close_old_connections)
        request.addfinalizer(lambda signal=signal: signal.connect(close_old_connections))
    things, statuses = furnish(owner, settings), set()
    ids = {"sources": things.source, "operations": things.pending, "ledger": things.entry}
    headers, app = (
        {"Authorization": f"Bearer {token_create(owner, 'f', 'review')}"},
        get_wsgi_application(),
    )
    for operation in (each.ok() for each in schema.get_all_operations()):
        cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)

        @hypothesis_settings(max_examples=EXAMPLES, phases=[Phase.generate])
        @given(cases, st.integers(0, 3))
        def send(case, real):
            # Made-up ids and names would only ever get a 404.
            known = {"area": "house", "note": "bathroom"}
            place = {"area": "house", "name": "bathroom"}
            place["id"] = str(ids.get(case.path.split("/")[2], things.thread).id)
            for values, fill in (
                (case.path_parameters, place),
                (case.query, known),
                (case.body, known),
            ):
                if real < 3 and isinstance(values, dict):
                    values.update({name: fill[name] for name in values if name in fill})
            with transaction.atomic():
                response = case.call(app=app, headers=headers)
                transaction.set_rollback(True)
            statuses.add(response.status_code)
            assert response.status_code < 500, (case.method, case.path, case.query, case.body)

        send()
    assert {200, 400, 404} <= statuses
