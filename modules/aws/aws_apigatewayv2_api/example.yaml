aws_apigatewayv2_api:
  - name: shop
    domain: {name: api.example.com, certificate_name: api, dns: {zone_name: example}}
    jwt: {issuer: "https://login.example.com", audiences: [shop]}
    routes:
      GET /carts/{id}: {function_name: worker}
      GET /health: {function_name: worker, authorization: none}
aws_acm_certificate:
  api: {domain_name: api.example.com, zone_name: example}
