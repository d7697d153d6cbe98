# Installs from a release archive or a checkout for this user, and puts the programs on the user's PATH.
param([switch]$Uninstall, [string]$Prefix = (Join-Path $env:LOCALAPPDATA 'Programs\BrowserBridge'))
$ErrorActionPreference = 'Stop'
$programs = 'bridge.exe', 'bridge-client.exe'

# The raw value keeps entries such as %USERPROFILE% unexpanded.
$environment = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
$others = @($environment.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ -and $_ -ne $Prefix })

if ($Uninstall) {
    $bridge = Join-Path $Prefix 'bridge.exe'
    if (Test-Path -LiteralPath $bridge) { & $bridge uninstall }
    foreach ($name in $programs + ($programs | ForEach-Object { "$_.old" })) {
        $file = Join-Path $Prefix $name
        if (Test-Path -LiteralPath $file) { Remove-Item -LiteralPath $file }
    }
    $environment.SetValue('Path', ($others -join ';'), 'ExpandString')
    Write-Output "removed Browser Bridge from $Prefix"
    return
}

$from = Join-Path $PSScriptRoot 'bin'
if (-not (Test-Path -LiteralPath $from)) {
    if (-not (Get-Command cargo -ErrorAction SilentlyContinue)) { throw 'building needs Rust; install it from https://rustup.rs' }
    cargo build --release --locked --manifest-path (Join-Path $PSScriptRoot '..\Cargo.toml')
    if ($LASTEXITCODE) { throw 'the build failed' }
    $from = Join-Path $PSScriptRoot '..\target\release'
}

New-Item -ItemType Directory -Force -Path $Prefix | Out-Null
foreach ($name in $programs) {
    $file = Join-Path $Prefix $name
    # A running program can be renamed, but not overwritten.
    if (Test-Path -LiteralPath $file) { Move-Item -LiteralPath $file -Destination "$file.old" -Force }
    Copy-Item -LiteralPath (Join-Path $from $name) -Destination $file
}
$environment.SetValue('Path', (($others + $Prefix) -join ';'), 'ExpandString')
# This call also tells running programs that the environment changed.
[Environment]::SetEnvironmentVariable('BRIDGE_INSTALLING', $null, 'User')
Write-Output "installed bridge and bridge-client in $Prefix"
Write-Output 'next, in a new terminal: bridge setup'
