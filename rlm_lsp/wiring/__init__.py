"""What runs next, also where no call says so: stored functions, events, queues, routes and other conventions."""
