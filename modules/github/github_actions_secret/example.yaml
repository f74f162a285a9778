github_actions_secret:
  - name: REGISTRY_TOKEN
    repository_name: shop
    plaintext_value: !secret SHOP_REGISTRY_TOKEN
  - name: SIGNING_KEY
    environment_name: prod
    encrypted_value: c2VhbGVkIHZhbHVl # from `gh secret set SIGNING_KEY --env prod --no-store`
