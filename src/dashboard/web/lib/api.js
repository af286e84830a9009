// Asking the server. Addresses are relative, so each carries the secret of the page's own.

const RETRY_MS = 2000;

export function query(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value || value === 0);

  return given.length ? `?${new URLSearchParams(given)}` : '';
}

export async function get(name, parameters = {}, signal = undefined) {
  const response = await fetch(`api/${name}${query(parameters)}`, {signal}).catch(() => null);

  if (!response) {
    throw new Error('The dashboard has stopped; run `dacli dashboard` and open its new address.');
  }
  if (response.status === 403) {
    throw new Error('This page is shut out; open the address that `dacli dashboard` printed last.');
  }
  const body = await response.json();
  if (!response.ok) throw new Error(body.error);
  return body;
}

async function followUntil(signal, onState, onError) {
  let after;

  while (!signal.aborted) {
    try {
      const state = await get('state', {after}, signal);

      after = state.number;
      onState(state);
    } catch (error) {
      if (signal.aborted) return;
      after = undefined;
      onError(error);
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** Reports each new live picture. A hidden page asks for none, and so costs the server nothing. */
export function follow(onState, onError) {
  let following;
  const restart = () => {
    following?.abort();
    following = new AbortController();
    if (!document.hidden) followUntil(following.signal, onState, onError);
  };

  document.addEventListener('visibilitychange', restart);
  restart();
}
