"""A short module for each way of wiring. Each has one subclass of `Convention`, which is listed here."""

CONVENTIONS = (
    "messages:Messages",
    "queues:Queues",
    "channels:Channels",
    "jobs.python:PythonJobs",
    "jobs.ruby:RubyJobs",
    "jobs.laravel:LaravelJobs",
    "jobs.subscribers:Subscribers",
    "jobs.bull:Bull",
    "jobs.schedulers:Hangfire",
    "jobs.schedulers:Quartz",
    "records.active_record:ActiveRecord",
    "records.django_signals:DjangoSignals",
    "records.eloquent:Eloquent",
    "records.marked_hooks:MarkedHooks",
    "records.marked_hooks:Gorm",
    "records.sqlalchemy:SqlAlchemy",
    "reflection:Reflection",
    "tasks:Tasks",
    "decorators:Decorators",
    "routes.convention:Routes",
)
