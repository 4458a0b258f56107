"""Training of `objects` packs, on any labelled RGB pictures or on our own scenes."""

from zeroc.training.objects.recipe import RECIPES
from zeroc.training.objects.trainer import train_objects

__all__ = ["RECIPES", "train_objects"]
