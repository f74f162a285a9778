azuread_application:
  back-office:
    web_redirect_uris: [https://office.example.com/signin-oidc]
    app_roles:
      Orders.Refund: {description: May refund an order.}
    federated_credentials:
      pods: {kubernetes_cluster_name: main, subject: "system:serviceaccount:office:web"}
