import { Excalidraw } from '@excalidraw/excalidraw';
import '@excalidraw/excalidraw/index.css';
import { createRoot } from 'react-dom/client';

// Fonts are looked for here, and not on the network.
window.EXCALIDRAW_ASSET_PATH = '/';
createRoot(document.getElementById('root')).render(
  <div style={{ position: 'fixed', inset: 0 }}>
    <Excalidraw
      onChange={(elements) => {
        window.scene = elements.filter((element) => !element.isDeleted);
      }}
    />
  </div>,
);
