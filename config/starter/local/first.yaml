# A stack that needs no cloud. Try `yiac plan`, then `yiac apply`.
local_file:
  greeting:
    filename: !var file
    content: |
      Hello from Y-IaC.
