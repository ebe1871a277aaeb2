"""A short module for each framework's routes. Each subclass of `Framework` is listed here."""

FRAMEWORKS = (
    "django:Django",
    "flask:FlaskAndFastApi",
    "express:Express",
    "file_routes:FileRoutes",
    "golang:GoRouters",
)
