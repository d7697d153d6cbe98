// The address is wrong on purpose. The build drops the type, so the lines that run are not the lines here.

type Tea = string;

export async function listTeas(): Promise<Tea[]> {
  const response = await fetch('/api/tea');
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}
