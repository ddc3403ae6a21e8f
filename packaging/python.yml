# What builds the wheel, and what the tests of the spaCy component and of Spark need.
name: timesmith-python
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - scikit-build-core
  - auditwheel
  - patchelf
  - pytest
  - pandas
  - pyarrow
  - pyspark
  - spacy
  # spaCy imports it, and its package does not ask for it.
  - click
