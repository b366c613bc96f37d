from decimal import Decimal

from django.db.models import Sum
from django.utils import timezone

from proposals.models import Turn


def spent_today() -> Decimal:
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    turns = Turn.objects.filter(created_at__gte=midnight)
    return turns.aggregate(total=Sum("cost"))["total"] or Decimal(0)
