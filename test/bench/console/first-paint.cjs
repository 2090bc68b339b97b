// Loaded ahead of the app, and of the blank window. It prints the time at which the page has
// painted an element that matches USABLE, and quits.
const { app } = require('electron')

const painted = `new Promise((resolve) => {
  const look = () => {
    if (!document.querySelector(${JSON.stringify(process.env.USABLE)})) return
    observer.disconnect()
    requestAnimationFrame(() => setTimeout(() => resolve(Date.now())))
  }
  const observer = new MutationObserver(look)
  observer.observe(document, { childList: true, subtree: true })
  look()
})`

app.once('web-contents-created', (_event, page) => {
  page.once('dom-ready', async () => {
    console.log('usable at', String(await page.mainFrame.executeJavaScript(painted)))
    app.quit()
  })
})
