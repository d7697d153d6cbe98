# Installs from a release archive or a checkout for this user, and puts the programs on the user's PATH.
# Start it through install.cmd.
param([switch]$Uninstall, [switch]$NoModifyPath, [string]$Prefix = (Join-Path $env:LOCALAPPDATA 'Programs\BrowserBridge'))
$ErrorActionPreference = 'Stop'
$Prefix = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($Prefix)
$programs = [ordered]@{ 'bridge.exe' = 'bridge.exe'; 'browser-bridge.exe' = 'bridge.exe'; 'bridge-client.exe' = 'bridge-client.exe' }

function Set-UserPath([string[]]$Added) {
    if ($NoModifyPath) { return }
    # The raw value keeps entries such as %USERPROFILE% unexpanded.
    $environment = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
    $others = @($environment.GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' | Where-Object { $_ -and $_ -ne $Prefix })
    $environment.SetValue('Path', (($others + $Added) -join ';'), 'ExpandString')
    # This call also tells running programs that the environment changed.
    [Environment]::SetEnvironmentVariable('BRIDGE_INSTALLING', $null, 'User')
}

# A running program can be renamed, but not deleted or overwritten. One that still runs is deleted the next time.
function Remove-Programs {
    if (-not (Test-Path -LiteralPath $Prefix)) { return }
    foreach ($name in $programs.Keys) {
        $file = Join-Path $Prefix $name
        if (Test-Path -LiteralPath $file) { Move-Item -LiteralPath $file -Destination "$file.$([guid]::NewGuid()).old" }
        foreach ($old in Get-ChildItem -LiteralPath $Prefix -Filter "$name*.old") {
            try { Remove-Item -LiteralPath $old.FullName } catch { Write-Output "still running, and so kept: $($old.FullName)" }
        }
    }
}

if ($Uninstall) {
    $bridge = Join-Path $Prefix 'bridge.exe'
    if (Test-Path -LiteralPath $bridge) {
        & $bridge uninstall
        if ($LASTEXITCODE) { throw 'bridge uninstall failed, so the programs were kept' }
    }
    Remove-Programs
    Set-UserPath @()
    Write-Output "removed Browser Bridge from $Prefix"
    return
}

$from = Join-Path $PSScriptRoot 'bin'
if (-not (Test-Path -LiteralPath $from)) {
    if (-not (Get-Command cargo -ErrorAction SilentlyContinue)) { throw 'building needs Rust; install it from https://rustup.rs' }
    # Cargo finds its settings, with the static C runtime, from the current folder.
    $checkout = Split-Path $PSScriptRoot
    $target = Join-Path $checkout 'target'
    Push-Location -LiteralPath $checkout
    try { cargo build --release --locked --target-dir $target } finally { Pop-Location }
    if ($LASTEXITCODE) { throw 'the build failed' }
    $from = Join-Path $target 'release'
}

foreach ($name in $programs.Values) {
    if (-not (Test-Path -LiteralPath (Join-Path $from $name))) { throw "$from has no $name; use the archive for Windows" }
}
[void][IO.Directory]::CreateDirectory($Prefix)
Remove-Programs
foreach ($name in $programs.Keys) { Copy-Item -LiteralPath (Join-Path $from $programs[$name]) -Destination (Join-Path $Prefix $name) }
Set-UserPath $Prefix
Write-Output "installed bridge and bridge-client in $Prefix"
Write-Output 'next, in a new terminal: bridge setup'
