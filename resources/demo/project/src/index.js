export { createApp } from './app.js'
export { createClient, overHttp } from './client.js'
