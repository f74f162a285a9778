web_page:
  welcome: {replicas: !var replicas}
