"""A short module for each way of wiring. Each has one subclass of `Convention`, which is listed here."""

CONVENTIONS = (
    "messages:Messages",
    "queues:Queues",
    "reflection:Reflection",
    "tasks:Tasks",
    "decorators:Decorators",
    "routes.convention:Routes",
)
