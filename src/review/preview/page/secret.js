// Takes the preview's secret out of the address that it printed, and keeps it for its other tabs.
// A cookie would also go to whoever listens on another port of this computer.

const inAddress = new URL(location.href);
if (inAddress.searchParams.has("token")) {
  localStorage.setItem("token", inAddress.searchParams.get("token") ?? "");
  inAddress.searchParams.delete("token");
  history.replaceState(history.state, "", inAddress);
}

/**
 * The address of something that only the preview knows.
 * @param {string} name
 * @param {Record<string, string>} [asked]
 */
export function extra(name, asked) {
  const token = localStorage.getItem("token") ?? "";
  return `/oai-static-preview/${name}?${new URLSearchParams({ ...asked, token })}`;
}
