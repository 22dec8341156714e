# The installer, for constructor: Kindling's package, and all that it needs.
{% set version = environ["KINDLING_VERSION"] %}
{% set channel = environ["KINDLING_CHANNEL"] %}
name: Kindling
version: "{{ version }}"
channels:
  - "{{ channel }}"
  - conda-forge
# An installed copy must not record the folder that it was built in. No channel publishes the package.
channels_remap:
  - src: "{{ channel }}"
    dest: https://kindling.invalid/packages
specs:
  - kindling
menu_packages:
  - kindling
license_file: notice.txt

installer_type: sh
default_prefix: $HOME/.local/opt/kindling
post_install: post-install.sh
conclusion_text: Kindling is in your menu. `kindling doctor` checks it.

# It is an app, and leaves the user's shell and any conda of theirs alone.
initialize_conda: false
register_envs: false
