const reference = document.querySelector("#reference");
SwaggerUIBundle({ domNode: reference, url: reference.dataset.schema, validatorUrl: null });
