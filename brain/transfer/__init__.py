"""Whole collections, in and out: `brain import` and `brain export`."""
