// A web-component kit and a sortable list.
import '@shoelace-style/shoelace/dist/themes/light.css';
import '@shoelace-style/shoelace/dist/components/button/button.js';
import '@shoelace-style/shoelace/dist/components/input/input.js';
import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import Sortable from 'sortablejs';

const items = (prefix) => [1, 2, 3].map((n) => `<li data-id=${n} style="padding:14px">${prefix} ${n}`).join('');
document.getElementById('root').innerHTML = `<form>
  <sl-input name=title label=Title></sl-input>
  <sl-select name=colour label=Colour><sl-option value=r>Red</sl-option><sl-option value=g>Green</sl-option></sl-select>
  <sl-switch name=public>Public</sl-switch> <sl-button type=submit>Publish</sl-button></form>
  <ul>${items('Native')}</ul><ul>${items('Pointer')}</ul>`;
document.forms[0].addEventListener('submit', (event) => {
  event.preventDefault();
  window.published = Object.fromEntries(new FormData(event.target));
  event.target.append('Published');
});
window.lists = [...document.querySelectorAll('ul')].map((list, at) =>
  Sortable.create(list, { forceFallback: at === 1 }),
);
