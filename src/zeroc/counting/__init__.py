"""How many of each concept every page holds, and the ways to hand that on."""
