@rem Run by the installer, with PREFIX set. The installer brings its own uninstaller.
"%PREFIX%\python.exe" -I "%PREFIX%\Library\share\kindling\gather_licences.py" "%PREFIX%"
