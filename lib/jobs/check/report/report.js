"use strict";

const light = document.getElementById("light");
const filter = document.getElementById("filter");
const sweeps = document.querySelectorAll(".sweep");

function showLight() {
    const step = (light.value - light.min) / light.step;
    for (const {children} of sweeps) {
        [...children].forEach((frame, i) => { frame.hidden = i !== step % children.length; });
    }
    light.setAttribute("aria-valuetext", `${light.value} degrees`);
    document.querySelector("output").textContent = `${light.value}\u00b0`;
}

function showMatches() {
    const wanted = filter.value.trim().toLowerCase();
    for (const asset of document.querySelectorAll(".asset")) {
        const words = [...asset.querySelectorAll("h2, code, .grade")];
        asset.hidden = !words.some(word => word.textContent.toLowerCase().includes(wanted));
    }
}

document.querySelector(".light").hidden = sweeps.length === 0;
light.addEventListener("input", showLight);
filter.addEventListener("input", showMatches);

// A reload, as after a rebuild, brings back the controls' values but fires no input event.
window.addEventListener("pageshow", () => {
    showLight();
    showMatches();
});
