# The installer, for constructor: Kindling's package, and all that it needs.
name: Kindling
version: "{{ environ['KINDLING_VERSION'] }}"
channels:
  - "{{ environ['KINDLING_CHANNEL'] }}"
  - conda-forge
# An installed copy must not record the folder that it was built in.
channels_remap:
  - src: "{{ environ['KINDLING_CHANNEL'] }}"
    dest: kindling
specs:
  - kindling
menu_packages:
  - kindling
license_file: notice.txt

installer_type: sh  # [linux]
installer_type: pkg  # [osx]
installer_type: exe  # [win]
default_prefix: $HOME/.local/opt/kindling  # [linux]
default_location_pkg: Library  # [osx]
default_prefix: '%LOCALAPPDATA%\Kindling'  # [win]
post_install: post-install.sh  # [unix]
post_install: post-install.bat  # [win]
conclusion_text: Kindling is in your menu. `kindling doctor` checks it.

# It is an app, and leaves the user's shell and any conda of theirs alone.
initialize_conda: false
register_envs: false
register_python: false  # [win]
