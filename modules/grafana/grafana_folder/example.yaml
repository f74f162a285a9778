# The provider needs settings: see docs/other-providers.md.
grafana_folder:
  - name: shop
    title: Web shop
    permissions:
      everyone: {role: Viewer, permission: View}
