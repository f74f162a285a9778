
common_tags:
  environment: !var yiac.env
