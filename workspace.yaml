load_from:
  - python_module:
      module_name: pdfexorcist_assets.definitions
      location_name: pdfexorcist_assets.definitions
