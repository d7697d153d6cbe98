import { useState } from 'react';
import { listTeas } from './api.ts';

export function Shop() {
  const [teas, setTeas] = useState(['None yet']);

  async function load() {
    try {
      setTeas(await listTeas());
    } catch (error) {
      console.error('Cannot load %s:', 'teas', error);
    }
  }

  return (
    <main>
      <h1>Tea shop</h1>
      <button type="button" onClick={load}>
        Load teas
      </button>
      <table className="prices">
        <tbody>
          {teas.map((tea) => (
            <tr key={tea}>
              <td>{tea}</td>
              <td>4 €</td>
            </tr>
          ))}
        </tbody>
      </table>
    </main>
  );
}
