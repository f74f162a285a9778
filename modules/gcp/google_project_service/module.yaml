description: One of Google's APIs, enabled in the project. Removing the entry leaves it enabled.
category: management
