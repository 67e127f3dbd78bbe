// What is selected in the text becomes the words to redact.
const text = document.querySelector("#text");
const words = document.querySelector("[name=words]");

for (const name of ["select", "mouseup", "keyup"]) {
  text.addEventListener(name, () => {
    words.value = text.value.slice(text.selectionStart, text.selectionEnd) || words.value;
  });
}
