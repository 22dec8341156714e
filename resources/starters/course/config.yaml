title: FOLDER_NAME
id: FOLDER_NAME  # students' progress is kept under this, so leave it as it is once they have begun
license: CC-BY 4.0
episodes:
  - 01-first.md
