aws_apigatewayv2_api:
  - name: shop
    jwt: {issuer: "https://login.example.com", audiences: [shop]}
    routes:
      GET /carts/{id}: {function_name: worker}
      GET /health: {function_name: worker, authorization: none}
