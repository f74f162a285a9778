# This file is the whole environment. Each key under `use` is a stack, from the blueprint of that name.
after: [{{cloud}}/staging]
# Production refuses local state, so this only plays its part. Remove this line before it holds anything real.
production: false
use:
  hello:
