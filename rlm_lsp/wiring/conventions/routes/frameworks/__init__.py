"""A short module for each framework's routes. Each subclass of `Framework` is listed here."""

FRAMEWORKS = (
    "django:Django",
    "flask:FlaskAndFastApi",
    "express:Express",
    "nest:Nest",
    "file_routes:FileRoutes",
    "golang:GoRouters",
    "spring:Spring",
    "spring:JaxRs",
    "ktor:Ktor",
    "aspnet:Controllers",
    "aspnet:MinimalApis",
    "rails:Rails",
    "laravel:Laravel",
    "symfony:Symfony",
    "rust:RustRouters",
)
