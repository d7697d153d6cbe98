// A controlled form, Radix widgets and a virtualised list. `window.state` is the app's own state.
import * as Dialog from '@radix-ui/react-dialog';
import * as Menu from '@radix-ui/react-dropdown-menu';
import * as Select from '@radix-ui/react-select';
import { useVirtualizer } from '@tanstack/react-virtual';
import { useRef, useState } from 'react';
import { createRoot } from 'react-dom/client';

const LAYER = { background: 'white', border: '1px solid' };

function Form({ state, set }) {
  const submit = (event) => {
    event.preventDefault();
    fetch('save', { method: 'POST' }).then(() => set({ saves: state.saves + 1 }));
  };
  return (
    <form onSubmit={submit}>
      <input aria-label="Name" value={state.name} onChange={(event) => set({ name: event.target.value })} />
      <input
        aria-label="Digits"
        value={state.digits}
        onChange={(event) => set({ digits: event.target.value.replace(/\D/g, '') })}
      />
      <input
        aria-label="Agree"
        type="checkbox"
        checked={state.agreed}
        onChange={(event) => set({ agreed: event.target.checked })}
      />
      <select aria-label="Size" value={state.size} onChange={(event) => set({ size: event.target.value })}>
        <option>S</option>
        <option>M</option>
      </select>
      <button type="submit">Save</button>
      <p>Saved {state.saves}</p>
    </form>
  );
}

function Widgets({ set }) {
  return (
    <div>
      <Select.Root onValueChange={(fruit) => set({ fruit })}>
        <Select.Trigger aria-label="Fruit">
          <Select.Value placeholder="Choose" />
        </Select.Trigger>
        <Select.Portal>
          <Select.Content position="popper" style={LAYER}>
            {['Apple', 'Pear'].map((name) => (
              <Select.Item key={name} value={name}>
                <Select.ItemText>{name}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Content>
        </Select.Portal>
      </Select.Root>
      <Menu.Root>
        <Menu.Trigger>Actions</Menu.Trigger>
        <Menu.Portal>
          <Menu.Content style={LAYER}>
            <Menu.Item onSelect={() => set({ archived: true })}>Archive</Menu.Item>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      <Dialog.Root onOpenChange={(open) => set({ open })}>
        <Dialog.Trigger>Edit</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0 }} />
          <Dialog.Content style={{ ...LAYER, position: 'fixed', inset: '30%' }}>
            <Dialog.Title>Profile</Dialog.Title>
            <Dialog.Close>Done</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </div>
  );
}

function List({ set, state }) {
  const pane = useRef(null);
  const rows = useVirtualizer({ count: 5000, getScrollElement: () => pane.current, estimateSize: () => 30 });
  return (
    <section ref={pane} aria-label="Orders" style={{ height: 300, overflow: 'auto' }}>
      <div style={{ height: rows.getTotalSize(), position: 'relative' }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          // The key recycles a row's elements for other rows, as many lists do.
          <div key={index % 20} style={{ position: 'absolute', top: start }}>
            <span>Order {index}</span>
            <button type="button" aria-pressed={state.picked === index} onClick={() => set({ picked: index })}>
              Pick
            </button>
          </div>
        ))}
      </div>
    </section>
  );
}

function App() {
  const [state, setState] = useState({ name: '', digits: '', agreed: false, size: 'S', saves: 0 });
  window.state = state;
  const props = { state, set: (more) => setState((old) => ({ ...old, ...more })) };
  return [Form, Widgets, List].map((Part) => <Part key={Part.name} {...props} />);
}

createRoot(document.getElementById('root')).render(<App />);
