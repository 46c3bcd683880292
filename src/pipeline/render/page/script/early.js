// Runs before the page is drawn. On a slow line, the front page would otherwise show in place of
// what the address asks for, until the catalogue's script has come.

document.documentElement.classList.add("scripted");
if (location.search) document.documentElement.classList.add("asked");
