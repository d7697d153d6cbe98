@echo off
rem Runs install.ps1, which the default execution policy refuses. The policy is lifted for this one process.
powershell.exe -NoProfile -ExecutionPolicy Bypass -File "%~dp0install.ps1" %*
exit /b %errorlevel%
