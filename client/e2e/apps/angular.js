// An Angular app under zone.js, compiled in the browser. `window.state` is the app's own state.
import 'zone.js';
import '@angular/compiler';
import { HttpClient, provideHttpClient } from '@angular/common/http';
import { Component, inject, provideZoneChangeDetection } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';

class Board {
  http = inject(HttpClient);
  names = ['Tea', 'Milk', 'Rice', 'Salt'];
  state = { view: 'Open', starred: {}, done: {}, status: 'Draft', isOpen: false, counted: 'Not counted' };

  constructor() {
    window.state = this.state;
  }

  save(path) {
    this.state.status = `Saved to ${path}`;
    this.http.post(path, {}, { responseType: 'text' }).subscribe({ error() {} });
  }

  async count() {
    await new Promise((resolve) => setTimeout(resolve, 50));
    await fetch('save');
    this.state.counted = 'Counted';
  }
}

const template = `
  @for (view of ['Open', 'All', 'Mine']; track view) {
    <button [class.chosen]="state.view === view" (click)="state.view = view">{{ view }}</button>
  }
  @for (name of names; track name) {
    <p>
      <input type="checkbox" [attr.aria-label]="name" (change)="state.done[name] = !state.done[name]">
      <button [class.chosen]="state.starred[name]" (click)="state.starred[name] = !state.starred[name]">Star {{ name }}</button>
    </p>
  }
  <button (click)="state.isOpen = !state.isOpen">Details</button>
  @if (state.isOpen) { <p>Due on Friday</p> }
  <button (click)="save('save')">Save</button> <button (click)="save('down')">Publish</button>
  <button (click)="count()">Count</button>
  <p>{{ state.status }}</p><p>{{ state.counted }}</p>`;

Component({ selector: '#root', template, styles: '.chosen { background: gold }' })(Board);
bootstrapApplication(Board, {
  providers: [provideZoneChangeDetection({ eventCoalescing: true }), provideHttpClient()],
});
